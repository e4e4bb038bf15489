// Only to say why such a program fails.
#error this program is for PSA; Pipefit compiles only programs for tna.p4 and t2na.p4
