/** Writes, creates and deletes files and directories safely: atomically, forced to disk, or for their owner only. */
package io.reachbench.files;
