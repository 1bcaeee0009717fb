// What every pass that may change an agent does around the model's function.

// `slot_` is where the pass will store it.
void call_for_agent_(uint slot_, inout Agent agent) {
  random_stream = agent.id;
  own_id_ = agent.id;
  own_row_ = agent.row;
  own_slot_ = slot_;
  FUNCTION(agent);
  IF_CHECKED(OWN_(check_agent_)(agent));
}
