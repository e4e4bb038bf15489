version: 1
hints:
  - kind: container-size
    rerun: phv-alloc
    hard: true
    pipe: pipe
    fields: ["ingress::hdr.p.k"]
    number: 32
    reason: "every key is here once"
  - {kind: keep-apart, fields: [hdr.p.e, hdr.p.f]}
  - {kind: no-overlay, fields: [hdr.p.a]}
  - {kind: align, fields: [hdr.p.g, hdr.p.h]}
  - {kind: pack, fields: [hdr.p.k]}
  - {kind: split-action, table: In.t, action: In.fill, fields: [hdr.p.c]}
  - {kind: pressure, number: 1024}
  - {kind: detach-extern, table: In.t, unit: In.counter}
  - {kind: repack-header, header: hdr.p, fields: [hdr.p.n]}
