// Only to say why such a program fails.
#error this program is for v1model; Pipefit compiles only programs for tna.p4 and t2na.p4
