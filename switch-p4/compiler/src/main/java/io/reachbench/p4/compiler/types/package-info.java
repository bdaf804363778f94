/** P4's types with their memory layout, typed values, and the scopes that bind names to them. */
package io.reachbench.p4.compiler.types;
