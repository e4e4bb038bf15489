# mau-alloc writes files of this form, and so may you. pipefit-hints(5) lists the kinds.
hints:
  - kind: container-size
    fields: ["ingress::hdr.ipv4.dst"]
    number: 8
    reason: leave the 32-bit containers to other fields
  - kind: keep-apart
    fields: ["ingress::hdr.ipv4.ttl", "ingress::hdr.ipv4.protocol"]
    reason: so that two tables could write them in one stage
