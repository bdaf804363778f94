/** A cluster's token, and the authentication of control datagrams with it. */
package io.reachbench.net.auth;
