import { Session } from './session.js';
import type { ObjectChange } from './types.js';
import { write, writeOrDefer, type Deferred } from './write.js';

/** Must pass before the next stage. It may also act. */
export type Gate = (session: Session) => Promise<unknown>;

/** Objects to write, and then the gates. */
export interface Stage {
  /** Others place their stages before it by this name. */
  readonly name?: string;
  readonly title?: string;
  readonly changes?: readonly ObjectChange[];
  /** Takes the changes that a webhook blocks, which would otherwise be waited for. */
  readonly defer?: (blocked: readonly Deferred[]) => void;
  readonly gates?: readonly Gate[];
}

/** Stages in turn. A list among them holds lanes that run side by side. */
export type Stages = readonly (Stage | readonly Stages[])[];

/** Stages to run before the one of each name. The changes that they hold leave the stages that had them. */
export type Insertions = Readonly<Partial<Record<string, readonly Stage[]>>>;

export function withInsertions(stages: Stages, insertions: readonly Insertions[]): Stages {
  const inserted = insertions.flatMap((each) => Object.values(each).flatMap((list) => list ?? []));
  const claimed = new Set(inserted.flatMap(({ changes = [] }) => changes));
  const expand = (lane: Stages): Stages =>
    lane.flatMap((stage): Stages => {
      if (isLanes(stage)) return [stage.map(expand)];
      const changes = stage.changes?.filter((change) => !claimed.has(change));
      return [...insertions.flatMap((each) => each[stage.name ?? ''] ?? []), { ...stage, changes }];
    });
  return expand(stages);
}

export async function runStages(session: Session, stages: Stages): Promise<void> {
  for (const stage of stages) {
    if (isLanes(stage)) await runLanes(session, stage);
    else await runStage(session, stage);
  }
}

async function runStage(
  session: Session,
  { title = 'Applying', changes = [], defer, gates = [] }: Stage,
): Promise<void> {
  if (defer) defer(await writeOrDefer(session, title, changes));
  else await write(session, title, changes);
  for (const gate of gates) await gate(session);
}

/** The first failure stops the other lanes, which still get to clean up. A timeout is told by the first lane that has one. */
async function runLanes(session: Session, lanes: readonly Stages[]): Promise<void> {
  const failed = new AbortController();
  const running = lanes.map((lane) =>
    runStages(session.until(failed.signal), lane).catch((error: unknown) => {
      if (!session.deadline.hasPassed) failed.abort(error);
      throw error;
    }),
  );
  const failure = (await Promise.allSettled(running)).find((result) => result.status === 'rejected');
  if (failure) throw failed.signal.aborted ? failed.signal.reason : failure.reason;
}

function isLanes(stage: Stages[number]): stage is readonly Stages[] {
  return Array.isArray(stage);
}
