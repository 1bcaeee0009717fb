// What every pass that may change an agent does around the model's function.

void call_for_agent_(inout Agent agent) {
  random_stream = agent.id;
#ifdef HAS_BIRTHS_
  own_row_ = agent.row;
#endif
  FUNCTION(agent);
  IF_CHECKED(check_agent_(agent));
}
