/** {@code engine=null}, which stores nothing, so that a run measures everything but the engine. */
package io.reachbench.server.engine.nothing;
