// A row of more than 65,535 workgroups is folded into rows of 1,024, as in gpu::Folded. A dispatch may run
// in parts, so gl_NumWorkGroups means nothing.

const uint MOST_GROUPS_ = 65535u, FOLDED_ROW_ = 1024u;

uint group_index() { return gl_WorkGroupID.y * FOLDED_ROW_ + gl_WorkGroupID.x; }

#define invocation_index() (group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x)
