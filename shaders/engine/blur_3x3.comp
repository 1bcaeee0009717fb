#version 450
// The box blur at radius 1, in one pass:
//   across(x, y) = grid(x - 1, y) + grid(x, y) + grid(x + 1, y)
//   mean(x, y)   = (across(x, y - 1) + across(x, y) + across(x, y + 1)) / 9
//   next(x, y)   = FUNCTION((x, y), grid(x, y), mean(x, y))
// Each invocation walks down a patch of texels, and keeps the last three rows' sums in registers.

#extension GL_EXT_control_flow_attributes : require
#include "model.glsl"

layout(local_size_x = 256 / PATCH_COLUMNS_) in;

layout(FORMAT) writeonly uniform image2D blur_next;

// The invocation's own columns, and one on either side.
int columns_[PATCH_COLUMNS_ + 2];

struct Row_ { vec4 value[PATCH_COLUMNS_ + 2], across[PATCH_COLUMNS_]; };

Row_ load_row_(int y) {
  Row_ row;
  [[unroll]] for (int i = 0; i < PATCH_COLUMNS_ + 2; ++i) {
    row.value[i] = imageLoad(GRID, ivec2(columns_[i], y));
  }
  [[unroll]] for (int i = 0; i < PATCH_COLUMNS_; ++i) {
    row.across[i] = row.value[i] + row.value[i + 1] + row.value[i + 2];
  }
  return row;
}

void main() {
  ivec2 size = grid_size(GRID);
  ivec2 corner_ = ivec2(gl_GlobalInvocationID.x * PATCH_COLUMNS_, gl_WorkGroupID.y * PATCH_ROWS_);
  if (corner_.x >= size.x) return;
  ivec2 before = confine_texel(corner_ - 1, size), past_last = confine_texel(size, size);
  columns_[0] = before.x;
  [[unroll]] for (int i = 0; i <= PATCH_COLUMNS_; ++i) {
    columns_[i + 1] = corner_.x + i < size.x ? corner_.x + i : past_last.x;
  }

  Row_ above = load_row_(before.y), level = load_row_(corner_.y);
  // Texels beyond the edges are worked out too, so the function must have no effect but its result. Vulkan
  // drops their stores, once those that would land in the padding are sent to column -1.
  [[unroll]] for (int j = 0; j < PATCH_ROWS_; ++j) {
    Row_ below = load_row_(corner_.y + j + 1 < size.y ? corner_.y + j + 1 : past_last.y);
    [[unroll]] for (int i = 0; i < PATCH_COLUMNS_; ++i) {
      ivec2 texel = corner_ + ivec2(i, j);
      IF_CHECKED(if (any(greaterThanEqual(texel, size))) break);
      random_stream = uint(texel.y * size.x + texel.x);
      random_draws = 0u;
      TYPE mean_ = TYPE(above.across[i] + level.across[i] + below.across[i]) * (1.0 / 9.0);
      vec4 next_ = vec4(FUNCTION(texel, TYPE(level.value[i + 1]), mean_));
      imageStore(blur_next, ivec2(texel.x < size.x ? texel.x : -1, texel.y), next_);
    }
    above = level;
    level = below;
  }
}
