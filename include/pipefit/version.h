// The version that outputs give for their compiler. PIPEFIT_VERSION comes from the Makefile.
#ifndef PIPEFIT_VERSION_H
#define PIPEFIT_VERSION_H

// The driver chooses its encodings by the first number, which is the bf-p4c that Pipefit stands in for.
#define COMPILER_VERSION "9.13.4 (Pipefit " PIPEFIT_VERSION ")"

#endif
