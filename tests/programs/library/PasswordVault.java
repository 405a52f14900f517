import java.math.BigInteger;
import java.security.*;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Digests, ciphers, signatures and secure random numbers. */
public class PasswordVault {
    public static void main(String[] args) throws Exception {
        HexFormat hex = HexFormat.of();
        byte[] secret = "correct horse".getBytes();
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            System.out.println(name + " " + hex.formatHex(MessageDigest.getInstance(name).digest(secret), 0, 12));
        }
        byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec("pin".toCharArray(), secret, 50, 256)).getEncoded();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
        byte[] sealed = cipher.doFinal(secret);
        System.out.println(Base64.getEncoder().encodeToString(sealed));
        cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"), cipher.getParameters());
        sealed[0]++;
        try {
            cipher.doFinal(sealed);
        } catch (AEADBadTagException e) {
            System.out.println(e);
        }
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(512);
        KeyPair pair = generator.generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(pair.getPrivate());
        signature.update(secret);
        byte[] signed = signature.sign();
        signature.initVerify(pair.getPublic());
        signature.update(secret);
        System.out.println(signed.length + " " + signature.verify(signed) + " " + BigInteger.TWO.pow(127).nextProbablePrime());

        UUID first = UUID.randomUUID();
        System.out.println(first.version() + " " + first.equals(UUID.randomUUID()) + " " + UUID.nameUUIDFromBytes(secret));
        for (SecureRandom random : List.of(new SecureRandom(), SecureRandom.getInstanceStrong(), SecureRandom.getInstance("DRBG"), SecureRandom.getInstance("SHA1PRNG"))) {
            System.out.println(random.ints(200, 0, 6).distinct().count() + " " + random.generateSeed(5).length);
        }
    }
}
