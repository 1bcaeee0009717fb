// Agents or links as a table, with the columns that the command line writes.

import { type Column, DataType } from "../api";

const VALUE_BYTES = 4;
const MOST_FLOAT_DIGITS = 9;

/** The fewest digits that read back as the same 32-bit float. */
function floatText(value: number): string {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace("inity", "");
  if (Object.is(value, -0)) return "-0";
  for (let digits = 6; ; ++digits) {
    const short = Number(value.toPrecision(digits));
    if (digits === MOST_FLOAT_DIGITS || Math.fround(short) === value) return String(short);
  }
}

function cellsOf({ values, integer, integerType }: Column): string[] {
  const view = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const cellAt = (at: number) => {
    if (!integer) return floatText(view.getFloat32(at, true));
    return String(
      integerType === DataType.INT ? view.getInt32(at, true) : view.getUint32(at, true),
    );
  };
  return Array.from({ length: values.length / VALUE_BYTES }, (_, row) => cellAt(row * VALUE_BYTES));
}

export async function csvOf(pieces: AsyncIterable<{ columns: Column[] }>): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const { columns } of pieces) {
    // The server admits only identifiers as names, so they need no quotes.
    if (parts.length === 0) parts.push(new Blob([`${columns.map(({ name }) => name).join()}\n`]));
    const table = columns.map(cellsOf);
    const lines = table[0]?.map((_, row) => `${table.map((cells) => cells[row]).join()}\n`);
    parts.push(new Blob([lines?.join("") ?? ""]));
  }
  return new Blob(parts);
}
