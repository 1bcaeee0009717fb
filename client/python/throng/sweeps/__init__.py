"""Many runs of one scene, over parameters and seeds."""
