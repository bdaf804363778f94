/** {@code embedded} and {@code rocksdb}: one engine in the client's process, which all client threads use. */
package io.reachbench.bindings.embedded;
