// What the bridge makes of a file. bridge/turnline/files/previews.py describes each field.

import type { Namesake } from "../host.js";
import type { EncounterDocument, RosterEntry } from "./bridge-api.js";
import type { Choice } from "./protocol.js";

export interface Choices {
  columns?: Record<string, string>;
  code_page?: string;
  sheet?: string;
  layout?: string;
  picks?: number[];
  browse?: boolean;
  roll?: boolean;
  seed?: number;
  guests?: boolean;
}

export interface Doubt {
  text: string;
  blocks?: boolean;
  column?: string;
  entry?: number;
}

export interface Preview {
  kind: "roster" | "encounter" | "export" | "recap" | "game";
  document: EncounterDocument | null;
  doubts: Doubt[];
  entries: { name: string; detail: string; picked: boolean; copies: number }[];
  columns: { title: string; meaning: string; sample: string }[];
  meanings: Choice[];
  sheets: string[];
  code_pages: Choice[];
  stats: Choice[];
  rollable: boolean;
  choices: Choices;
  namesakes: Namesake[];
  newcomers: string[];
}

/** Whom the file's combatants join: the party of a new encounter, or an encounter that exists. */
export interface Company {
  party?: RosterEntry[];
  encounter?: string;
}

export interface PreviewRequest extends Company {
  /** It is in base64. */
  file: string;
  name: string;
  ruleset: string;
  choices: Choices;
  recall?: boolean;
  remember?: boolean;
}
