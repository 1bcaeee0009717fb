// What every pass that may change an agent does around the model's function.

// `slot_` is where the pass will store it.
void call_for_agent_(uint slot_, inout Agent agent) {
  random_stream = agent.id;
#ifdef HAS_BIRTHS_
  own_row_ = agent.row;
  own_slot_ = slot_;
#endif
  FUNCTION(agent);
  IF_CHECKED(check_agent_(agent));
}
