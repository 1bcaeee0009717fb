// What a `distance` pass gives a wall, and a texel from which no goal can be reached.
const float NO_WAY = 1e30;
