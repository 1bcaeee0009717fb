// A place as the fragment of an address, such as #simulation=demo&centre=320,180&zoom=4.
// Browsers send a fragment to no server, so it may hold a token too.

import type { Camera, Place, Size } from "./host";

const LONGEST_SIDE = 4096;

export function readPlace(fragment: URLSearchParams): Place {
  return {
    simulation: fragment.get("simulation") ?? "",
    camera: readCamera(fragment),
    size: readSize(fragment.get("size") ?? ""),
  };
}

// The server checks the numbers, and says what is wrong with them.
function readCamera(fragment: URLSearchParams): Camera | undefined {
  if (!["centre", "zoom", "yaw", "pitch", "roll", "follow"].some((key) => fragment.has(key)))
    return;
  return {
    centre: fragment.get("centre")?.split(",").map(Number) ?? [],
    zoom: Number(fragment.get("zoom") ?? 1),
    yaw: Number(fragment.get("yaw")),
    pitch: Number(fragment.get("pitch")),
    roll: Number(fragment.get("roll")),
    follow: fragment.get("follow") ?? "",
  };
}

function readSize(text: string): Size | undefined {
  const [width = 0, height = 0] = text.split("x").map(Number);
  const valid = (side: number) => Number.isInteger(side) && side >= 1 && side <= LONGEST_SIDE;
  return valid(width) && valid(height) ? { width, height } : undefined;
}

export function writePlace({ simulation, camera, size }: Place, watchToken?: string): string {
  // As many digits as the device's floats have.
  const short = (value: number) => String(Number(value.toPrecision(7)));
  const entries = {
    watch: watchToken,
    simulation,
    centre: camera?.centre.map(short).join(),
    zoom: camera && short(camera.zoom),
    yaw: camera?.yaw ? short(camera.yaw) : undefined,
    pitch: camera?.pitch ? short(camera.pitch) : undefined,
    roll: camera?.roll ? short(camera.roll) : undefined,
    follow: camera?.follow,
    size: size && `${size.width}x${size.height}`,
  };
  const given = Object.entries(entries).filter((entry): entry is [string, string] => !!entry[1]);
  return `#${new URLSearchParams(given).toString().replaceAll("%2C", ",")}`;
}
