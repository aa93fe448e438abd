import { ApiObject, App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Manifest } from '../../core/manifest.js';

/** The objects that `define` creates, as plain data, untouched by the settings of anyone's chart. */
export function render(define: (scope: Construct) => void): Manifest[] {
  const chart = new Chart(new App(), 'model');
  define(chart);
  return chart.node
    .findAll()
    .filter((construct) => construct instanceof ApiObject)
    .map((object) => object.toJson() as Manifest);
}
