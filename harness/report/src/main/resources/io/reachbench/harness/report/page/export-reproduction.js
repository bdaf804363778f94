// What the captions of a reproduction's figures must say.

exported.about = [
  !reproduction.complete && 'The reproduction is incomplete.',
  ...methodNotes(),
  reproduction.credit,
  ...[...EXPERIMENTS.values()].map(({name, note}) => note && `${name}: ${note}`),
  `ReachBench ${reproduction.version}, on ${plural(reproduction.machine.cores, 'core')} of ${reproduction.machine.cpu}.`,
  'The percentages below are each point’s error against the authors’ figure.',
].filter(Boolean);
