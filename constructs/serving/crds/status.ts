import { described, int64, list, mapOf, object, string, type Fields, type Schema } from './schema.js';

/** A status with the fields that every Knative resource reports. */
export function status(fields: Fields = {}, ...required: string[]): Schema {
  const common = {
    annotations: described('Notes that the controller leaves for clients.', mapOf(string())),
    conditions: described('Checks on the resource. Ready sums up the rest.', list(condition())),
    observedGeneration: int64('The status is current when this equals metadata.generation.'),
  };
  return described('What the controller last saw. Read-only.', object({ ...common, ...fields }, ...required));
}

function condition(): Schema {
  const fields = {
    type: string('What is checked, such as Ready.'),
    status: string('The result: True, False, or Unknown while work goes on.'),
    reason: string('The cause as one word, for programs.'),
    message: string('The cause as a sentence, for people.'),
    severity: string('Warning or Info for a check that cannot fail Ready; otherwise empty.'),
    lastTransitionTime: string('When the result last changed.'),
  };
  return object(fields, 'status', 'type');
}
