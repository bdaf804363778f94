package io.reachbench.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "db.passwd",
                "redis.password",
                "jdbc:db.passwd",
                "azure.key",
                "azurecosmos.primaryKey",
                "s3.secretKey",
                "s3.accessKeyId",
                "tablestore.access_key",
                "javax.net.ssl.keyStorePassword",
                "PGPASSWORD",
                "es.auth",
                "vault.token"
            })
    void aSecretIsKnownByItsName(String name) {
        assertThat(Secrets.maskValue(name, "two words")).isEqualTo("***");
        assertThat(Secrets.maskValue(name, "")).isEmpty();
        assertThat(Secrets.maskArgument("-D" + name + "=two words")).isEqualTo("-D" + name + "=***");
        assertThat(Secrets.maskText("f:3: " + name + "=x is wrong")).isEqualTo("f:3: " + name + "=*** is wrong");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mongodb://ann:pw@a:1,b:2/db?w=1               | mongodb://ann:***@a:1,b:2/db?w=1
            redis://:p@s/s@a,redis://:other@b             | redis://:***@a,redis://:***@b
            mongodb://ann@corp:pw@a                       | mongodb://ann@corp:***@a
            https://tok3n@a/b                             | https://***@a/b
            jdbc:mysql://a/db?user=ann&password=p;w&ssl=1 | jdbc:mysql://a/db?user=ann&password=***&ssl=1
            jdbc:sqlserver://a;password={p;w x};ssl=1     | jdbc:sqlserver://a;password=***;ssl=1
            AccountName=a;AccountKey=p+w==;Suffix=b       | AccountName=a;AccountKey=***;Suffix=b
            jdbc:oracle:thin:ann/pw@a:1521                | jdbc:oracle:thin:ann/***@a:1521
            Login required user="ann" password="p w";     | Login required user="ann" password=***;
            Accept */* Authorization Bearer pw            | Accept */* Authorization Bearer ***
            sshpass -p pw ssh a                           | sshpass -p *** ssh a
            -Xmx1g -Ddb.passwd=p&w;x -Da=b                | -Xmx1g -Ddb.passwd=*** -Da=b
            """)
    void aSecretIsKnownByItsPlace(String value, String masked) {
        assertThat(Secrets.maskValue("db.url", value)).isEqualTo(masked);
        assertThat(Secrets.maskArgument("db.url=" + value)).isEqualTo("db.url=" + masked);
        assertThat(Secrets.maskText(masked)).isEqualTo(masked);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "token.file=/etc/token",
                "popularity.keys=100",
                "key=user1",
                "cache.bypass=on",
                "scylla.tokenaware=true",
                "url=http://a:8080/find?mail=ann@b",
                "host.a.launcher=ssh -p 22 ann@a",
                "the token is wrong"
            })
    void otherTextStays(String text) {
        assertThat(Secrets.maskArgument(text)).isEqualTo(text);
        assertThat(Secrets.maskText(text)).isEqualTo(text);
    }

    @Test
    void aRememberedSecretIsFoundInSentencesButNotInOtherWords() {
        Secrets secrets = new Secrets();
        secrets.learn("db.passwd", "postgres");
        secrets.learnArgument("url=redis://:open$sesame@a");
        assertThat(secrets.maskMessage("jdbc:postgresql refused 'postgres' and open$sesame. See out/postgres"))
                .isEqualTo("jdbc:postgresql refused '***' and ***. See out/postgres");
    }

    @Property(seed = "1", tries = 500)
    void noPartOfAPasswordIsLeft(
            @ForAll @StringLength(max = 12) @Chars({'Z', '@', ':', '&', ';', '=', '"', '$', '\\', '%', '*', '?'})
                    String rest) {
        String password = "Z" + rest + "Z";
        for (String argument : List.of(
                "db.passwd=" + password,
                "-p=db.passwd=" + password,
                "--point=label=a db.passwd=" + password + " b=1",
                "url=a://ann:" + password + "@host/db")) {
            String masked = Secrets.maskArgument(argument);
            assertThat(masked).doesNotContain("Z");
            assertThat(Secrets.maskArgument(masked)).isEqualTo(masked);
        }
    }
}
