/** What the storage engines share. */
package io.reachbench.server.engine.base;
