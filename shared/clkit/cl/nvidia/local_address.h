#pragma once

/// PTX calls local memory "shared", and addresses it with 32 bits.
CLKIT_INLINE uint clkit_local_address(local const void* pointer) { return (uint)(size_t)pointer; }
