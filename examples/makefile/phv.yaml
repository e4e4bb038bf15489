hints:
  - kind: container-size
    fields: ["ingress::hdr.ethernet.dst", "ingress::hdr.ethernet.src"]
    number: 16
