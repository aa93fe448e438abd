import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ProgramMissing, runProgram, type RunOptions } from '../../io/program.js';
import { eventually } from '../support/cluster/eventually.js';
import { folderWith } from '../support/files.js';

const script = (text: string, options?: RunOptions, ...args: string[]) =>
  runProgram('sh', ['-c', text, 'sh', ...args], options);

test('arguments, input and added variables reach the program as they are', async () => {
  const input = 'é'.repeat(300_000);
  const result = await script('cat; echo "$1$ADDED" >&2', { input, env: { ADDED: '!' } }, '$(id) "x"');
  expect(result).toEqual({ ok: true, timedOut: false, stdout: input, stderr: '$(id) "x"!' });
});

test('a failure is a result, even when the program leaves its input unread', async () => {
  expect(await script('echo no >&2; exit 3', { input: 'x'.repeat(5_000_000) })).toEqual({
    ok: false,
    endedBy: 3,
    timedOut: false,
    stdout: '',
    stderr: 'no',
  });
});

test('a program that is absent or not executable is named, and other reasons not to start are told', async () => {
  await expect(runProgram('no-such-program', [])).rejects.toThrow(new ProgramMissing('no-such-program'));
  const file = join(folderWith({ plain: '' }), 'plain');
  await expect(runProgram(file, [])).rejects.toThrow(ProgramMissing);
  // Spaces, as a word this long can overflow the stack of the expression with which execa quotes it.
  expect(await script('', {}, ' '.repeat(5_000_000))).toMatchObject({
    ok: false,
    stderr: expect.stringContaining('E2BIG'),
  });
});

test('the time limit ends a wrapper whose own child keeps the pipes open', async () => {
  // The inner shell writes until its pipe is closed, and so never ends by itself.
  const result = await script('(while echo .; do sleep 0.1; done) & wait', { timeoutMs: 200 });
  expect(result).toMatchObject({ ok: false, timedOut: true });
});

test('an abort rejects with its reason once the program is gone, even one that ignores the request', async () => {
  const file = join(folderWith(), 'pid');
  const controller = new AbortController();
  const text = 'trap "" TERM; echo $$ > "$1.part"; mv "$1.part" "$1"; exec sleep 600';
  const running = script(text, { signal: controller.signal }, file);
  await eventually('the program runs', () => existsSync(file));
  controller.abort(new Error('interrupted'));
  await expect(running).rejects.toThrow('interrupted');
  expect(() => process.kill(Number(readFileSync(file, 'utf8')), 0)).toThrow('ESRCH');
  await expect(script('true', { signal: controller.signal })).rejects.toThrow('interrupted');
});

test('the output can be kept exact, and the working folder chosen', async () => {
  expect((await script('pwd', { cwd: '/', stripFinalNewline: false })).stdout).toBe('/\n');
});
