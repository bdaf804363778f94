/**
 * A run's output in YCSB's formats: status lines, rows as text or JSON, raw samples and histogram logs.
 * {@link io.reachbench.harness.ycsb.YcsbOutput} leads; {@code Sections} says which times go under which name.
 */
package io.reachbench.harness.ycsb;
