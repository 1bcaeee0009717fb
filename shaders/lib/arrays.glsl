// Arrays in device memory, declared and used in the way that is fastest on the device. A vec3 takes
// the room of a vec4.

#define grid_size(image) (imageSize(image).xy - ivec2(GRID_PADDING, 0))

#ifdef TEXEL_BUFFERS

uvec4 as_texel(uint value) { return uvec4(value); }
vec4 as_texel(float value) { return vec4(value); }
vec4 as_texel(vec2 value) { return value.xyxy; }
vec4 as_texel(vec3 value) { return vec4(value, 0); }
vec4 as_texel(vec4 value) { return value; }

#define ARRAY_uint(access, name) layout(r32ui) access uniform uimageBuffer name
#define ARRAY_float(access, name) layout(r32f) access uniform imageBuffer name
#define ARRAY_vec2(access, name) layout(rg32f) access uniform imageBuffer name
#define ARRAY_vec3(access, name) layout(rgba32f) access uniform imageBuffer name
#define ARRAY_vec4(access, name) layout(rgba32f) access uniform imageBuffer name
#define LOAD(type, name, index) type(imageLoad(name, int(index)))
#define STORE(name, index, value) imageStore(name, int(index), as_texel(value))
#define ATOMIC_ADD(name, index, value) imageAtomicAdd(name, int(index), value)
#define ATOMIC_EXCHANGE_(name, index, value) imageAtomicExchange(name, int(index), value)
#define ATOMIC_MAX_(name, index, value) imageAtomicMax(name, int(index), value)
#define ATOMIC_OR_(name, index, value) imageAtomicOr(name, int(index), value)
#define ATOMIC_COMP_SWAP_(name, index, expected, value) imageAtomicCompSwap(name, int(index), expected, value)

#else

#define ARRAY_uint(access, name) access buffer name##_block { uint at[]; } name
#define ARRAY_float(access, name) access buffer name##_block { float at[]; } name
#define ARRAY_vec2(access, name) access buffer name##_block { vec2 at[]; } name
#define ARRAY_vec3(access, name) access buffer name##_block { vec3 at[]; } name
#define ARRAY_vec4(access, name) access buffer name##_block { vec4 at[]; } name
#define LOAD(type, name, index) name.at[index]
#define STORE(name, index, value) name.at[index] = value
#define ATOMIC_ADD(name, index, value) atomicAdd(name.at[index], value)
#define ATOMIC_EXCHANGE_(name, index, value) atomicExchange(name.at[index], value)
#define ATOMIC_MAX_(name, index, value) atomicMax(name.at[index], value)
#define ATOMIC_OR_(name, index, value) atomicOr(name.at[index], value)
#define ATOMIC_COMP_SWAP_(name, index, expected, value) atomicCompSwap(name.at[index], expected, value)

#endif
