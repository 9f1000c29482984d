package org.baobabowl.protege.python;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where an operating system keeps Python. Programs started from the desktop do not get the shell's PATH. */
enum Platform {
    WINDOWS("Scripts/python.exe", "Install Python 3.13 (64-bit) from python.org/downloads"),
    MACOS("bin/python", "Install Python 3.13 from python.org/downloads"),
    LINUX("bin/python", "Install Python 3.11 or later with its venv module (on Debian and Ubuntu: python3-venv)");

    /** Those for which the dependencies are surest to have wheels come first. */
    private static final List<String> VERSIONS = List.of("3.13", "3.12", "3.11", "3.14");

    private static final List<String> CONDAS = List.of("miniforge3", "miniconda3", "anaconda3");

    /** The interpreter's path inside a virtual environment. */
    final String interpreter;

    final String advice;

    Platform(String interpreter, String advice) {
        this.interpreter = interpreter;
        this.advice = advice;
    }

    static Platform current() {
        String name = System.getProperty("os.name");
        return name.startsWith("Windows") ? WINDOWS : name.startsWith("Mac") ? MACOS : LINUX;
    }

    /** The files that may be a suitable Python, the likeliest first. */
    List<Path> candidates(Path home, Map<String, String> variables) {
        List<String> folders = new ArrayList<>(usualFolders(home, variables));
        String searchPath = variables.getOrDefault("PATH", variables.getOrDefault("Path", ""));
        folders.addAll(0, List.of(searchPath.split(File.pathSeparator)));
        if (this == MACOS) {
            folders.removeIf("/usr/bin"::equals); // too old, and it asks to install Xcode
        }
        Stream<String> names = this == WINDOWS
                ? Stream.of("python.exe", "py.exe")
                : Stream.concat(VERSIONS.stream().map(version -> "python" + version), Stream.of("python3"));
        return names.flatMap(name -> folders.stream().flatMap(folder -> existing(folder, name)))
                .distinct()
                .collect(Collectors.toList());
    }

    private List<String> usualFolders(Path home, Map<String, String> variables) {
        List<String> folders = new ArrayList<>();
        if (this == WINDOWS) {
            for (String version : VERSIONS) {
                folders.add(variables.get("LOCALAPPDATA") + "/Programs/Python/Python" + version.replace(".", ""));
                folders.add(variables.get("ProgramFiles") + "/Python" + version.replace(".", ""));
            }
            CONDAS.forEach(conda -> folders.add(home + "/" + conda));
            return folders;
        }
        if (this == MACOS) {
            VERSIONS.forEach(
                    version -> folders.add("/Library/Frameworks/Python.framework/Versions/" + version + "/bin"));
            folders.addAll(List.of("/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "/opt/anaconda3/bin"));
        }
        folders.addAll(List.of(home + "/.local/bin", home + "/.pyenv/shims"));
        CONDAS.forEach(conda -> folders.add(home + "/" + conda + "/bin"));
        return folders;
    }

    private static Stream<Path> existing(String folder, String name) {
        try {
            // The Microsoft Store's Python is a kind of link that Java cannot follow, so it is never known to exist.
            return Stream.of(Path.of(folder, name)).filter(file -> file.isAbsolute() && !Files.notExists(file));
        } catch (InvalidPathException quotedOrGarbled) {
            return Stream.empty();
        }
    }
}
