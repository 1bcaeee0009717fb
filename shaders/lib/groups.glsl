// A long row of workgroups is folded into two axes, since one may hold only 65,535.

uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }

#define invocation_index() (group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x)
