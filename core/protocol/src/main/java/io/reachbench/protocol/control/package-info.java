/**
 * The messages that do not cross the switch's pipeline: between the controller and the servers, the clients and the
 * switch's management port. Every message is one datagram, and safe to repeat.
 */
package io.reachbench.protocol.control;
