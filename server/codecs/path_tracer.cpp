#include "server/codecs/path_tracer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace throng::stream {
namespace {

using Place = std::array<double, 3>;
// A copy of a wrapping world, by how many worlds it lies from the real one along each axis.
using WorldCopy = std::array<int, 3>;
using Agent = Sightings::Agent;

// Of the world's shorter side. A longer move is a jump, as in engine/darkroom/track.comp.
constexpr double kLongestMove = 0.125;
// Of the way from the eye to the camera's centre. Nothing nearer is drawn.
constexpr double kNearestDepth = 1e-3;

// The part of a straight move that is left after clipping, as in Liang and Barsky's method.
struct Remainder {
  // Keeps the part where a quantity that changes linearly from `a` to `b` is not negative.
  void Keep(double a, double b) {
    if (!(a >= 0 || b >= 0)) {
      last = -1;
    } else if (a < 0) {
      first = std::max(first, a / (a - b));
    } else if (b < 0) {
      last = std::min(last, a / (a - b));
    }
  }
  bool empty() const { return first >= last; }

  double first = 0;
  double last = 1;
};

template <typename Point>
Point Between(Point from, const Point& to, double share) {
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = std::lerp(from[i], to[i], share);
  return from;
}

// One end of a move.
struct MoveEnd {
  Place In(const WorldCopy& copy) const {
    Place place{};
    for (int i = 0; i < 3; ++i) place[i] = position[i] + 1.0 * copy[i] * step.world.size[i];
    return place;
  }

  const Sightings& step;
  Place position;
};

double DepthBeyondNearest(const engine::Lens& lens, const Place& place) {
  double depth = (1 - kNearestDepth) * lens.distance;
  for (int i = 0; i < 3; ++i) depth += (place[i] - lens.centre[i]) * lens.forward[i];
  return depth;
}

bool Wraps(const engine::World& world) { return world.boundary == engine::Boundary::kWrap; }

// The first and last copy along an axis in which some of the move may show.
std::array<int, 2> CopiesAlong(int axis, const MoveEnd& from, const MoveEnd& to) {
  const auto& [lens, world, agents] = to.step;
  if (!Wraps(world) || axis >= world.dimensions) return {0, 0};
  double low = world.origin[axis];
  double high = low + world.size[axis];
  if (lens.repeats) {
    const double radius = 0.5 * lens.units_per_pixel * std::hypot(lens.size[0], lens.size[1]);
    low = lens.centre[axis] - radius;
    high = lens.centre[axis] + radius;
  }
  const auto [least, most] = std::minmax(from.position[axis], to.position[axis]);
  const auto whole = [](double count) { return static_cast<int>(std::clamp(count, -1e9, 1e9)); };
  return {whole(std::ceil((low - most) / world.size[axis])),
          whole(std::floor((high - least) / world.size[axis]))};
}

struct Stroke {
  PagePoint from;
  PagePoint to;
  // Whether that end is the agent's own place, and not where the move was cut.
  bool from_whole;
  bool to_whole;
};

std::optional<Stroke> StrokeOf(const MoveEnd& from, const MoveEnd& to, const WorldCopy& copy) {
  const Place a = from.In(copy);
  const Place b = to.In(copy);
  const engine::World& world = to.step.world;
  Remainder seen;
  for (int i = 0; i < world.dimensions && Wraps(world) && !to.step.lens.repeats; ++i) {
    seen.Keep(a[i] - world.origin[i], b[i] - world.origin[i]);
    seen.Keep(world.origin[i] + world.size[i] - a[i], world.origin[i] + world.size[i] - b[i]);
  }
  for (const MoveEnd* end : {&from, &to}) {
    if (world.dimensions == 2) break;
    seen.Keep(DepthBeyondNearest(end->step.lens, a), DepthBeyondNearest(end->step.lens, b));
  }
  if (seen.empty()) return std::nullopt;

  // The camera moves too.
  const auto pixel_at = [&](double share) {
    const Place place = Between(a, b, share);
    return Between(engine::PixelOf(from.step.lens, place), engine::PixelOf(to.step.lens, place),
                   share);
  };
  const PagePoint p = pixel_at(seen.first);
  const PagePoint q = pixel_at(seen.last);
  Remainder on_page;
  for (int i = 0; i < 2; ++i) {
    on_page.Keep(p[i], q[i]);
    on_page.Keep(to.step.lens.size[i] - p[i], to.step.lens.size[i] - q[i]);
  }
  if (on_page.empty()) return std::nullopt;
  const auto cut_at = [&](double share) {
    PagePoint point = Between(p, q, share);
    for (int i = 0; i < 2; ++i) point[i] = std::min(std::abs(point[i]), 1.0 * to.step.lens.size[i]);
    return point;
  };
  return Stroke{cut_at(on_page.first), cut_at(on_page.last), seen.first == 0 && on_page.first == 0,
                seen.last == 1 && on_page.last == 1};
}

// The lines that one agent is drawing: one in each copy of the world in which it shows.
class AgentTrace {
 public:
  using Draw = std::function<void(std::size_t, const Polyline&)>;

  explicit AgentTrace(const Draw& draw) : draw_(draw) {}

  void Move(const Sightings& before, const Agent& was, const Sightings& after, const Agent& is) {
    const MoveEnd from{before, {was.position[0], was.position[1], was.position[2]}};
    MoveEnd to{after, {is.position[0], is.position[1], is.position[2]}};
    const std::optional<WorldCopy> crossed = Unwrap(from, to);
    if (!crossed || is.pen != pen_) Lift();
    pen_ = is.pen;
    if (!crossed) return;

    std::swap(lines_, waiting_);
    const auto [xs, ys, zs] =
        std::array{CopiesAlong(0, from, to), CopiesAlong(1, from, to), CopiesAlong(2, from, to)};
    for (int x = xs[0]; x <= xs[1]; ++x) {
      for (int y = ys[0]; y <= ys[1]; ++y) {
        for (int z = zs[0]; z <= zs[1]; ++z) Extend(from, to, {x, y, z}, *crossed);
      }
    }
    End(waiting_);
  }

  void Lift() { End(lines_); }

 private:
  struct Line {
    // That in which it has ended so far.
    WorldCopy copy;
    Polyline points;
  };

  // Moves `to` into the copy that is nearest to `from`, and returns that. Nothing for a jump.
  static std::optional<WorldCopy> Unwrap(const MoveEnd& from, MoveEnd& to) {
    const engine::World& world = to.step.world;
    WorldCopy crossed{};
    double squared = 0;
    for (int i = 0; i < world.dimensions; ++i) {
      const double worlds = (from.position[i] - to.position[i]) / world.size[i];
      if (Wraps(world) && std::abs(worlds) > 0.5) crossed[i] = worlds > 0 ? 1 : -1;
      to.position[i] += 1.0 * crossed[i] * world.size[i];
      squared += std::pow(to.position[i] - from.position[i], 2);
    }
    const double longest = kLongestMove * std::min(world.size[0], world.size[1]);
    return std::sqrt(squared) < longest ? std::optional(crossed) : std::nullopt;
  }

  void Extend(const MoveEnd& from, const MoveEnd& to, WorldCopy copy, const WorldCopy& crossed) {
    const std::optional<Stroke> stroke = StrokeOf(from, to, copy);
    if (!stroke) return;
    Polyline points;
    const auto earlier = std::ranges::find(waiting_, copy, &Line::copy);
    if (stroke->from_whole && earlier != waiting_.end()) {
      points = std::move(earlier->points);
      waiting_.erase(earlier);
    } else {
      points.push_back(stroke->from);
    }
    points.push_back(stroke->to);
    if (!stroke->to_whole) return draw_(pen_, points);
    for (int i = 0; i < 3; ++i) copy[i] += crossed[i];
    lines_.push_back({copy, std::move(points)});
  }

  void End(std::vector<Line>& lines) {
    for (const Line& line : lines) draw_(pen_, line.points);
    lines.clear();
  }

  const Draw& draw_;
  std::uint32_t pen_ = 0;
  std::vector<Line> lines_;
  // During a move: those that it has not yet extended.
  std::vector<Line> waiting_;
};

const Agent* AgentAt(std::span<const Sightings> steps, std::size_t step, std::uint64_t key) {
  if (step >= steps.size()) return nullptr;
  const std::vector<Agent>& agents = steps[step].agents;
  const auto found = std::ranges::lower_bound(agents, key, {}, &Agent::key);
  return found != agents.end() && found->key == key ? &*found : nullptr;
}

}  // namespace

void TracePaths(std::span<const Sightings> steps,
                const std::function<void(std::size_t, const Polyline&)>& draw) {
  AgentTrace trace(draw);
  for (std::size_t born = 0; born < steps.size(); ++born) {
    for (const Agent& first : steps[born].agents) {
      if (born > 0 && AgentAt(steps, born - 1, first.key)) continue;
      const Agent* was = &first;
      for (std::size_t step = born + 1; const Agent* is = AgentAt(steps, step, first.key); ++step) {
        trace.Move(steps[step - 1], *was, steps[step], *is);
        was = is;
      }
      if (was == &first) trace.Move(steps[born], first, steps[born], first);
      trace.Lift();
    }
  }
}

}  // namespace throng::stream
