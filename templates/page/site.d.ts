// What the script is given. `src/ops/browse/site.rs` writes it, and explains each field.

interface Site {
  name: string;
  description: string | null;
  forge: Named | null;
  made: string;
  commit: CommitLink | null;
  branch: string | null;
  is_past: boolean;
  is_filtered: boolean;
  starts_with_retired: boolean;
  warnings: number;
  withheld: number;
  entries: Entry[];
  pictures: string[];
  excerpts: Excerpt[];
  plan: string[];
  plan_elsewhere: string | null;
  questions: Question[];
  branches: { listed: Branch[]; more: number; unknown: number };
  map: Place[] | null;
  history: { commits: number; since: string | null; is_shallow: boolean } | null;
  releases: Release[];
  reverts: CommitLink[];
}

interface Entry {
  key: string;
  name: string;
  type: string;
  title: string;
  status: string;
  store: "project" | "document" | "local" | "brain";
  standing: "merged" | "branch" | "uncommitted" | "unknown";
  tags: string[];
  is_pinned?: true;
  is_draft?: true;
  is_private?: true;
  day: string | null;
  time: number | null;
  author: string | null;
  file: Named | null;
  line?: number;
  text: TextNode[];
  rejected?: TextNode[];
  reason?: string;
  links: Link[];
  anchors: Anchor[];
  rules?: { kind: "forbid" | "require"; pattern: string }[];
  doubt?: "possible" | "likely";
  evidence?: TextNode[][];
  cautions?: string[];
  confirmation?: { by: string; date: string; why: string | null };
  handoff?: { next_steps: string[] };
  planned?: Planned;
}

/** See `src/model/markdown/tree.rs`. */
type TextNode = string | TextElement;

interface TextElement {
  tag: string;
  children?: TextNode[];
  id?: string;
  detail?: string;
  span?: [number, number];
  url?: string;
  entry?: string | null;
  at?: string | null;
  picture?: number;
  missing?: string;
}

interface Named {
  name: string;
  url: string | null;
}

interface CommitLink {
  id: string;
  subject: string;
  author: string;
  day: string;
  time: number;
  url: string | null;
}

interface Link {
  relation: string;
  key: string | null;
  written: string;
}

interface Anchor {
  at: string;
  state: "fresh" | "unknown" | "moved" | "changed" | "gone" | null;
  now: string | null;
  note: string | null;
  path: string;
  url: string | null;
  excerpts: number[];
  change?: { commits: CommitLink[]; is_uncommitted: boolean; diff: string | null };
}

interface Excerpt {
  first_line: number;
  text: string;
  is_cut: boolean;
  is_opening: boolean;
}

interface Planned {
  milestone: string | null;
  owner: string | null;
  blocked_by: (string | null)[];
  elsewhere: { status: string; by: string; branch: string | null } | null;
  closed: string | null;
  closed_time: number | null;
  done: number;
  total: number;
}

interface Question {
  name: string;
  text: string;
  by: string;
  handoff: string | null;
  branch: string | null;
}

interface Branch {
  name: string;
  author: string;
  commits: number;
  updated: string | null;
  subject: string | null;
  next_step: string | null;
  tasks: { key: string | null; title: string; status: string }[];
}

interface Place {
  path: string;
  is_folder: boolean;
  files: number;
  commits: number;
  entries?: string[];
  is_busy?: true;
}

interface Release extends Named {
  day: string;
  time: number;
}
