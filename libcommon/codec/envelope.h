// What stands around the members of an encoded section. See pipefit-ir(5).
#ifndef CODEC_ENVELOPE_H
#define CODEC_ENVELOPE_H

// The keys, in their order. `size` and `crc32` cover all that follows the value of `crc32`.
#define KEY_VERSION "pipefit-ir"
#define KEY_SIZE "size"
#define KEY_CHECKSUM "crc32"
#define KEY_FILES "files"
#define KEY_CONSTANTS "constants"

// In YAML and JSON, the version is all that there is.
#define KEY_TEXT_VERSION "version"

enum { ENVELOPE_KEYS = 5, TAG_SELF_DESCRIBED = 55799, TAG_EMBEDDED_CBOR = 24 };

#endif
