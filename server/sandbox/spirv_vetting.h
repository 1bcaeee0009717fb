#pragma once

#include "server/sandbox/spirv.h"

namespace throng::model {

// Throws Error unless a kernel keeps to what every driver can be trusted with: plain 32-bit code of
// bounded size, with little memory of its own, and resources of the kinds that the engine binds.
// The checks on the source text explain more, but macros can get round those.
void Vet(const Module& module);

}  // namespace throng::model
