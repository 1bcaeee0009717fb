// The mean of what the steps so far add to the ground, as light. On paper, what their ink absorbs.
#ifdef ROUGH_
layout(rgba16f) uniform image2D exposure;
#else
layout(rgba32f) uniform image2D exposure;
#endif
