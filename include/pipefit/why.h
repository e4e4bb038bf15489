// Why a pipe takes the stages that it takes.
#ifndef PIPEFIT_WHY_H
#define PIPEFIT_WHY_H

#include "pipefit/ir.h"

// Lines for the user, of a pipe that has a placement, whether or not that fits.
TextList why_stages(const Chip *chip, const Pipe *pipe);

#endif
