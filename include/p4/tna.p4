// The Tofino Native Architecture. A program written for it also compiles for Tofino 2.
#ifndef _TOFINO1_NATIVE_ARCHITECTURE_
#define _TOFINO1_NATIVE_ARCHITECTURE_

#if __TARGET_TOFINO__ != 1 && __TARGET_TOFINO__ != 2
#error tna.p4 needs --target tofino or tofino2
#endif

#include <core.p4>
#include "tofino/types.p4"
#include "tofino/metadata.p4"
#include "tofino/externs.p4"
#include "tofino/registers.p4"
#include "tofino/pipeline.p4"

// Up to 18 parsers in each direction, which the control plane assigns to ports.
#define _PIPEFIT_PARSERS(P)                                                                        \
    P prsr0, @optional P prsr1, @optional P prsr2, @optional P prsr3, @optional P prsr4,           \
    @optional P prsr5, @optional P prsr6, @optional P prsr7, @optional P prsr8, @optional P prsr9, \
    @optional P prsr10, @optional P prsr11, @optional P prsr12, @optional P prsr13,                \
    @optional P prsr14, @optional P prsr15, @optional P prsr16, @optional P prsr17
#define _PIPEFIT_INGRESS_PARSER IngressParserT<H, M>
#define _PIPEFIT_EGRESS_PARSER EgressParserT<H, M>

package IngressParsers<H, M>(_PIPEFIT_PARSERS(_PIPEFIT_INGRESS_PARSER));
package EgressParsers<H, M>(_PIPEFIT_PARSERS(_PIPEFIT_EGRESS_PARSER));

package MultiParserPipeline<IH, IM, EH, EM>(
    IngressParsers<IH, IM> ig_prsr, IngressT<IH, IM> ingress, IngressDeparserT<IH, IM> ingress_deparser,
    EgressParsers<EH, EM> eg_prsr, EgressT<EH, EM> egress, EgressDeparserT<EH, EM> egress_deparser);

@pkginfo(arch="TNA", version="2.0.1")
package MultiParserSwitch<IH0, IM0, EH0, EM0, IH1, IM1, EH1, EM1, IH2, IM2, EH2, EM2, IH3, IM3, EH3, EM3>(
    MultiParserPipeline<IH0, IM0, EH0, EM0> pipe0,
    @optional MultiParserPipeline<IH1, IM1, EH1, EM1> pipe1,
    @optional MultiParserPipeline<IH2, IM2, EH2, EM2> pipe2,
    @optional MultiParserPipeline<IH3, IM3, EH3, EM3> pipe3);

#endif
