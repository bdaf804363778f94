package io.reachbench.bmv2;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;

/** The Linux calls for namespaces, offloads and raw frames, which the JDK does not offer. */
interface Libc extends Library {
    Libc C = Native.load(Platform.C_LIBRARY_NAME, Libc.class);

    int CLOSE_ON_EXEC = 0x80000;

    int open(String path, int flags) throws LastErrorException;

    int close(int descriptor);

    int unshare(int flags) throws LastErrorException;

    int setns(int descriptor, int type) throws LastErrorException;

    int socket(int domain, int type, int protocol) throws LastErrorException;

    int ioctl(int descriptor, NativeLong request, Pointer argument) throws LastErrorException;

    int if_nametoindex(String name) throws LastErrorException;

    int bind(int descriptor, byte[] address, int length) throws LastErrorException;

    int setsockopt(int descriptor, int level, int option, int[] value, int length) throws LastErrorException;

    int poll(byte[] descriptors, NativeLong count, int timeoutMillis);

    NativeLong write(int descriptor, byte[] data, NativeLong length) throws LastErrorException;

    NativeLong read(int descriptor, byte[] data, NativeLong length) throws LastErrorException;
}
