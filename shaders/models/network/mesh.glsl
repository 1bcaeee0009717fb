// The mesh: a node in each texel, with a tube to each of its eight neighbours. A node keeps the four
// tubes that lead to later nodes.

const ivec2 TUBES[4] = {ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(-1, 1)};
const float LEAST_CONDUCTANCE = 1e-6;

ivec2 nearest_node(ivec2 node) { return clamp(node, ivec2(0), nodes_size() - 1); }
bool is_node(ivec2 node) { return node == nearest_node(node); }

// In texels.
vec2 place_of(ivec2 node) { return vec2(node) + nodes_at(nearest_node(node)).xy; }

// The values of a grid like `conductance` for the four tubes that arrive at a node.
#define ARRIVING(grid_at, node) \
  (vec4(grid_at(nearest_node(node - TUBES[0])).x, grid_at(nearest_node(node - TUBES[1])).y, \
        grid_at(nearest_node(node - TUBES[2])).z, grid_at(nearest_node(node - TUBES[3])).w) * \
   vec4(is_node(node - TUBES[0]), is_node(node - TUBES[1]), is_node(node - TUBES[2]), is_node(node - TUBES[3])))

float greatest(vec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }
