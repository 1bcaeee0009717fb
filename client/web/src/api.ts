// The messages that the page uses, which build.js generates from proto/throng/v1.

export * from "../generated/throng/v1/model_pb";
export * from "../generated/throng/v1/relay_pb";
export * from "../generated/throng/v1/scene_pb";
export * from "../generated/throng/v1/service_pb";
export * from "../generated/throng/v1/simulation_pb";
export * from "../generated/throng/v1/view_pb";
export * from "../generated/throng/v1/watch_pb";

import { ThrongService } from "../generated/throng/v1/service_pb";

export const rpc = ThrongService.method;
