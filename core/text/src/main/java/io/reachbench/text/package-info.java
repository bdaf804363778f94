/** Decodes the text that users give, and masks the secrets in the text that they get. */
package io.reachbench.text;
