// die() for a pass that is not over agents with a capacity; see templates/births.glsl. The model's other
// functions must still compile, and the engine refuses a kernel that uses this buffer.
#ifndef MORTAL_
buffer immortal { uint stray_death_; };
void die() { stray_death_ = 1u; }
#endif
