/** The socket's messages, as game/messages.py defines them. The server leaves out fields that are at their default. */

export type Elsewhere = "refuse" | "take-over" | "second-player";

/** Why the connection has stopped for good. */
export type Halt = "elsewhere" | "replaced" | "banned" | "link";

export type Mode = "ranked" | "friendly" | "entry" | "daily";

export interface Play {
  solo?: boolean;
  friend?: string;
  daily?: boolean;
  screened?: boolean;
}

export interface Report {
  round: number;
  reason: "offensive" | "private" | "spam" | "unreadable" | "cheating";
  about?: "post" | "partner" | "name" | "note" | "entity";
  live?: boolean;
  words?: string;
  entity_id?: string;
}

export interface NewEntity {
  name: string;
  description?: string;
  url?: string;
}

export interface Mark {
  first: number;
  last: number;
  type: string;
  entity_id?: string;
  new?: NewEntity;
  sure: boolean;
  note: string;
}

export type Answer = { comment?: string } & (
  | { kind: "mark"; marks: Mark[]; partial?: boolean; challenges?: number[] }
  | { kind: "choose"; choice: number | null }
  | { kind: "pass" }
);

export type Move = Answer & { match: string; round: number; lingered: number };

export interface Card {
  name: string;
  type: string;
  id?: string;
  description?: string;
}

export interface Reply {
  ok: boolean;
  error?: string;
  retry?: boolean;
  entities?: Card[];
}

export interface Spot {
  first: number;
  last: number;
  type: string;
  entity?: Card;
  unsure?: boolean;
  note?: string;
}

export interface Post {
  words: string[];
  gaps: string[];
  thread: string[];
}

export interface MarkView {
  kind: "mark";
  post: Post;
  hints: Spot[];
  taboo: Spot[];
}

export interface ChooseView {
  kind: "choose";
  post: Post;
  options: Spot[];
}

export interface Profile {
  entity: Card;
  aliases: string[];
  post?: Post;
  spot?: Spot;
}

export interface SameView {
  kind: "same";
  profiles: Profile[];
}

export type View = MarkView | ChooseView | SameView;

export interface Said {
  marks?: Spot[];
  choice?: number;
  silent?: boolean;
}

export interface Award {
  reason: "span" | "type" | "link" | "no-names" | "choice" | "combo" | "decoy";
  points: number;
  mark?: number;
  unaided?: boolean;
}

export interface Partner {
  kind: "live" | "recorded" | "machine" | "key";
  name?: string;
  simulated?: boolean;
}

export interface Reveal {
  round: number;
  mine: Said;
  theirs: Said;
  partner: Partner;
  awards: Award[];
  points: number;
  pending: number;
  combo: number;
}

export interface Result {
  score: number;
  needed: number;
  passed: boolean;
}

export interface Progress {
  match: string;
  round: number;
  points: number;
  pending: number;
  partner?: Partner;
  locked?: boolean;
  partner_locked?: boolean;
  clock?: { opens_in: number; closes_in: number };
  over?: boolean;
  result?: Result;
  reveal?: Reveal;
  view?: View;
}

export interface PastRound {
  view: View;
  reveal: Reveal;
}

export interface MatchState {
  mode: Mode;
  rounds: number;
  past: PastRound[];
  now: Progress;
  mine?: Said;
}

export interface Me {
  name: string;
  points: number;
  guest: boolean;
  admitted: boolean;
  screened: boolean | null;
  rulings: boolean;
}

export interface Snapshot {
  me: Me;
  types: string[];
  state: "idle" | "waiting" | "playing" | "exhausted";
  wait?: number;
  friend?: string;
  match?: MatchState;
}

export interface Promotion {
  alias: string;
  entity: Card;
}

export interface News {
  promotions?: Promotion[];
  points?: number;
  away?: number;
}
