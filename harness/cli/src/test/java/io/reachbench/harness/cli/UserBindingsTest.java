package io.reachbench.harness.cli;

import static io.reachbench.harness.cli.Cli.ycsb;
import static org.assertj.core.api.Assertions.assertThat;

import io.reachbench.api.Binding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;
import site.ycsb.DB;

/** Bindings that come from {@code -cp}. */
class UserBindingsTest {
    /** Takes the place of YCSB's Redis binding, which is not published as a library. */
    private static final String REDIS = """
            package site.ycsb.db;
            import java.util.*;
            import redis.clients.jedis.Jedis;
            import site.ycsb.*;
            public class RedisClient extends DB {
                Jedis redis;
                public void init() {
                    redis = new Jedis("127.0.0.1", Integer.parseInt(getProperties().getProperty("redis.port")));
                    redis.ping();
                }
                public void cleanup() { redis.close(); }
                public Status read(String t, String key, Set<String> fields, Map<String, ByteIterator> into) {
                    redis.hgetAll(key).forEach((name, value) -> into.put(name, new StringByteIterator(value)));
                    return into.isEmpty() ? Status.NOT_FOUND : Status.OK;
                }
                public Status update(String t, String key, Map<String, ByteIterator> values) {
                    values.forEach((name, value) -> redis.hset(key, name, value.toString()));
                    return Status.OK;
                }
                public Status insert(String t, String key, Map<String, ByteIterator> values) {
                    return update(t, key, values);
                }
                public Status delete(String t, String key) { return new Status("REFUSED", ""); }
                public Status scan(String t, String k, int n, Set<String> f, Vector<HashMap<String, ByteIterator>> r) {
                    return Status.NOT_IMPLEMENTED;
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aNewBindingCompilesAgainstTheApiAloneAndRuns() throws IOException {
        ycsb("new binding folder --out {}", folder).exits(0);
        Javac.compile(Files.readString(folder.resolve("FolderBinding.java")), folder, Binding.class);

        String common =
                " folder -cp {} -p folder.path={} -p recordcount=50 -p dataintegrity=true -P workloads/workloada";
        Path data = folder.resolve("my data");
        assertThat(ycsb("load" + common, folder, data).exits(0).out()).contains("[INSERT], Return=OK, 50");
        CommandResult run = ycsb("run" + common, folder, data).exits(0);
        assertThat(run.out())
                .contains("[READ], Return=OK", "[UPDATE], Return=OK")
                .doesNotContain("NOT_FOUND");
        assertThat(run.err()).doesNotContain("warning");
    }

    @Tag("slow")
    @Test
    void aYcsbBindingLoadsRunsAndIsComparedOnARealRedis() throws Exception {

        Path lib = folder.resolve("lib");
        Javac.compile(REDIS, lib, DB.class, Jedis.class);
        Files.copy(Javac.jarOf(Jedis.class), lib.resolve("jedis.jar"));
        try (StoreProcess server = StoreProcess.redis(folder, "");
                Jedis redis = new Jedis("127.0.0.1", server.port())) {
            String common = " -cp {} -p redis.port=" + server.port() + " -P workloads/workloada -p dataintegrity=true";
            assertThat(ycsb("load redis -threads 3" + common, lib).exits(0).err())
                    .doesNotContain("warning");
            assertThat(redis.dbSize()).isEqualTo(1000);
            assertThat(ycsb("run redis" + common, lib).exits(0).out())
                    .contains("[READ], Return=OK")
                    .doesNotContain("NOT_FOUND");
            assertThat(ycsb("run redis -p deleteproportion=1" + common, lib)
                            .exits(1)
                            .err())
                    .contains("the binding returned REFUSED");

            ycsb("load redis --fresh" + common, lib).exits(2);
            redis.set("someone's", "data");
            CommandResult compared = ycsb(
                            "compare null redis -p redis:threadcount=2 -p warmup=0 --modes uncapped --out {}" + common
                                    + " -p dataintegrity=false",
                            folder,
                            lib)
                    .exits(0);
            assertThat(compared.out()).containsPattern("\\nredis +[0-9.]+x \\(.*windows differ");
            assertThat(redis.get("someone's")).isEqualTo("data");
        }
    }

    @Test
    void aBindingSeesItsOwnLibrariesAndNotOurs() throws IOException {
        Javac.compile("package io.netty.util; public class Version { public static int ours = 1; }", folder);
        Javac.compile("""
                public class Probe extends site.ycsb.BasicDB {
                    public void init() {
                        if (io.netty.util.Version.ours != 1 || getClass().getResource("/org/rocksdb/RocksDB.class") != null) {
                            throw new IllegalStateException();
                        }
                        if (getProperties().containsKey("refuse")) {
                            throw new IllegalStateException("outer", new java.io.IOException("inner"));
                        }
                    }
                    public void cleanup() {}
                }
                """, folder, DB.class);
        CommandResult run = ycsb("run basic -db Probe -cp {} -p operationcount=9 -p recordcuont=5 -p own=1", folder);
        assertThat(run.exits(0).err()).contains("Did you mean recordcount?").doesNotContain("own");
        assertThat(ycsb("run Probe -db Probe -cp {} -p refuse=1", folder)
                        .exits(1)
                        .err())
                .contains("Probe did not start", "inner");
    }

    @Test
    void aBindingKeepsItsOwnSlf4jBackEnd() throws IOException {
        Javac.compile("""
        public class Logging extends site.ycsb.BasicDB {
            public static class Provider extends org.slf4j.helpers.NOP_FallbackServiceProvider {
                public org.slf4j.ILoggerFactory getLoggerFactory() {
                    return name -> new org.slf4j.helpers.SubstituteLogger("own", null, true);
                }
            }
            public void init() {
                if (!org.slf4j.LoggerFactory.getLogger("any").getName().equals("own")) {
                    throw new IllegalStateException("another back end");
                }
            }
        }
        """, folder, DB.class, org.slf4j.Logger.class);
        Files.copy(Javac.jarOf(org.slf4j.Logger.class), folder.resolve("slf4j-api.jar"));
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve("org.slf4j.spi.SLF4JServiceProvider"), "Logging$Provider\n");

        ycsb("run -db Logging -cp {} -p operationcount=1 -p basicdb.verbose=false", folder)
                .exits(0);
    }

    @Test
    void aBindingForAnOlderYcsbIsToldSo() throws IOException {
        Javac.compile("package com.yahoo.ycsb; public class DB {}", folder);
        Javac.compile("package com.yahoo.ycsb.db; public class RedisClient extends com.yahoo.ycsb.DB {}", folder);
        assertThat(ycsb("run redis -cp {}", folder).exits(2).err()).contains("older than 0.17.0");
        assertThat(ycsb("run com.yahoo.ycsb.db.RedisClient -cp {}", folder)
                        .exits(2)
                        .err())
                .contains("older than 0.17.0");
        Files.delete(folder.resolve("com/yahoo/ycsb/DB.class"));
        assertThat(ycsb("run -db com.yahoo.ycsb.db.RedisClient -cp {}", folder)
                        .exits(2)
                        .err())
                .contains("older than 0.17.0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run | name a binding",
                "run mongodb | cannot find site.ycsb.db.MongoDbClient",
                "run redis -p redis.host=a:6379 | the port is redis.port",
                "run memcached -p memcached.hosts=a,,b | neither HOST nor HOST:PORT",
                "run basic -cp absent.jar | -cp absent.jar: there is no such file",
                "run basic -cp absent/* | -cp absent/*: there is no such file",
                "run -db java.lang.String | not a concrete subclass"
            })
    void badInputIsNamed(String command, String message) {
        assertThat(ycsb(command).exits(2).err()).contains(message);
    }
}
