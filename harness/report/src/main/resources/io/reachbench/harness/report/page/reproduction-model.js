// reproduction.json, and the names that its page gives to the authors' files.

const reproduction = pageData;
const bindings = ['nocache', 'netcache', 'farreach'];

const EXPERIMENTS = new Map([
  ['exp_ycsb.md', {name: 'YCSB workloads', axis: ''}],
  ['exp_scalability.md', {name: 'Number of servers', axis: 'Servers', ordered: true}],
  ['exp_write_ratio.md', {name: 'Write ratio', axis: 'Writes (%)', ordered: true}],
  ['exp_key_distribution.md', {name: 'Skew', axis: 'Zipf exponent (hundredths)'}],
  ['exp_value_size.md', {name: 'Value size', axis: 'Value size (bytes)', ordered: true}],
  ['exp_dynamic.md', {name: 'Changing popularity', axis: '', timelines: 'popularity', note: 'On two servers.'}],
  ['notes', {
    name: 'Range partitions', axis: 'Servers', ordered: true,
    note: 'From the authors’ earlier notes. Their servers shared one machine and its disk, and each of ours has its own.',
  }],
  ['exp_latency.md', {
    name: 'Latency against load', axis: 'Offered load (MOPS)', ordered: true,
    note: 'The loads are scaled, and the latencies are not. Beyond a rack’s capacity, latency only shows the window.',
  }],
  ['exp_snapshot.md', {
    name: 'Snapshot period', axis: 'Snapshot period (s)', ordered: true,
    note: 'Our bandwidth counts only the keys and values that snapshots move, so a period of 0 has none.',
  }],
  ['exp_recovery.md', {
    name: 'Recovery', axis: 'Cache slots', ordered: true, timelines: 'recovery',
    note: 'A second of each of their totals is collecting files from other hosts, a step that our protocol lacks. '
      + 'Our controller and our switch’s table updates take no time.',
  }],
]);

/** By the authors' heading, where that would not do for an axis. */
const MEASURES = new Map([
  ['Normalized Throughput', 'Normalized throughput'],
  ['Imbalanced Ratio', 'Busiest server over least busy'],
  ['Average Latency (ms)', 'Mean latency (ms)'],
  ['Medium Latency (ms)', 'Median latency (ms)'],
  ['90P Latency (ms)', 'p90 latency (ms)'],
  ['95P Latency (ms)', 'p95 latency (ms)'],
  ['Bandwidth Cost (MiB/s)', 'Bandwidth (MiB/s)'],
  ['Recovery Time', 'Recovery time (s)'],
]);
