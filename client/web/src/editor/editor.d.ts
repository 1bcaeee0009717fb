// The name under which build.js puts code_area.ts beside the page.
export * from "./code_area";
