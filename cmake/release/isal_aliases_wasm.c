/* ISA-L's igzip_base_aliases.c declares three functions otherwise than they are defined. Processors
 * let that pass, and WebAssembly does not. So those get other names there, which nothing calls. */
#include <stdint.h>

struct deflate_icf;
struct isal_zstream;

uint32_t adler32_base(uint32_t sum, uint8_t* start, uint32_t length);
void set_long_icf_fg_base(uint8_t* next, uint64_t done, uint64_t size, struct deflate_icf* matches);
uint64_t gen_icf_map_h1_base(struct isal_zstream* stream, struct deflate_icf* matches, uint64_t size);

uint32_t isal_adler32(uint32_t sum, const unsigned char* start, uint64_t length) {
  return adler32_base(sum, (uint8_t*)start, (uint32_t)length);
}

void set_long_icf_fg(uint8_t* next, uint64_t done, uint64_t size, struct deflate_icf* matches) {
  set_long_icf_fg_base(next, done, size, matches);
}

uint64_t gen_icf_map_lh1(struct isal_zstream* stream, struct deflate_icf* matches, uint32_t size) {
  return gen_icf_map_h1_base(stream, matches, size);
}
