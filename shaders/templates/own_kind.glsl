// The engine's kernels are written for one kind. From here on, that is this one.
#define Agent $Agent
#define agent_count $agent_count
#define load_agent load_agent$of
#define store_agent store_agent$of
#define update_agent update_agent$of
#define load_sorted load_sorted$of
#define store_sorted store_sorted$of
#define OWN_(name) name##$of
