// The mean of what the steps so far add to the ground, as light. On paper, what their ink absorbs.
#ifdef HALF_FLOATS_
layout(rgba16f) uniform image2D exposure;
const float MOST_EXPOSURE_ = 65000.0;
#else
layout(rgba32f) uniform image2D exposure;
const float MOST_EXPOSURE_ = 1e30;
#endif
